// Appended to LocalSettings.php. Makes MediaWiki private, and lets it pass for a Wikibase: the pages in the namespace
// Item hold Turtle, which Special:EntityData serves with its revision's number.
$wgGroupPermissions['*']['read'] = false;
$wgExtraNamespaces[120] = 'Item';
$wgExtraNamespaces[121] = 'Item_talk';
$wgMainCacheType = CACHE_NONE;
$wgSessionCacheType = CACHE_DB;
$wgJobRunRate = 0;
$wgHooks['APIQuerySiteInfoGeneralInfo'][] = static function ( $module, &$info ) {
	$info['wikibase-conceptbaseuri'] = 'http://wikibase.example/entity/';
};
$wgSpecialPages['EntityData'] = [ 'factory' => static function () {
	return new class( 'EntityData' ) extends SpecialPage {
		public function execute( $name ) {
			$this->getOutput()->disable();
			$revision = MediaWiki\MediaWikiServices::getInstance()->getRevisionLookup()
				->getRevisionById( $this->getRequest()->getInt( 'revision' ) );
			if ( !$revision ) {
				http_response_code( 404 );
				return;
			}
			header( 'Content-Type: text/turtle' );
			echo preg_replace( '/version "\d+"/', 'version "' . $revision->getId() . '"', $revision->getContent( 'main' )->getText() );
		}
	};
} ];
